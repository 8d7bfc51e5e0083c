; Try it with: --missing sponge
; The goal names the sponge, so whatever replaces it must be put away instead.
(define (problem clean-kitchen)
  (:domain cleaning)
  (:objects kitchen closet bathroom garage - room
            broom sponge rag dustpan bucket - tool)
  (:init (robot-in kitchen) (hand-free) (= (total-cost) 0)
         (in broom closet) (in dustpan closet) (in sponge bathroom) (in rag garage)
         (in bucket garage) (can-sweep broom) (can-wipe sponge))
  (:goal (and (wiped kitchen) (in sponge closet)))
  (:metric minimize (total-cost)))
