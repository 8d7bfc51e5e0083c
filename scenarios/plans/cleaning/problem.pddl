; Try it with: --missing rag
; The goal names the rag, so whatever replaces it must be put away instead.
(define (problem clean-kitchen)
  (:domain cleaning)
  (:objects kitchen closet bathroom garage - room
            broom rag towel dustpan bucket - tool)
  (:init (robot-in kitchen) (hand-free) (= (total-cost) 0)
         (in broom closet) (in dustpan closet) (in rag bathroom) (in towel garage)
         (in bucket garage) (can-sweep broom) (can-wipe rag))
  (:goal (and (wiped kitchen) (in rag closet)))
  (:metric minimize (total-cost)))
