; Types say what a thing is: only a frying_pan can saute.
(define (domain recipe)
  (:requirements :strips :typing)
  (:types place item - object
          food knife cookware - item
          frying_pan saucepan colander - cookware)
  (:constants stove - place)
  (:predicates (robot-at ?p - place) (at ?i - item ?p - place) (holding ?i - item) (hand-empty)
               (clean ?c - cookware) (chopped ?f - food) (sauteed ?f - food))

  (:action go
    :parameters (?from ?to - place)
    :precondition (robot-at ?from)
    :effect (and (not (robot-at ?from)) (robot-at ?to)))
  (:action pick-up
    :parameters (?i - item ?p - place)
    :precondition (and (robot-at ?p) (at ?i ?p) (hand-empty))
    :effect (and (holding ?i) (not (at ?i ?p)) (not (hand-empty))))
  (:action put-down
    :parameters (?i - item ?p - place)
    :precondition (and (robot-at ?p) (holding ?i))
    :effect (and (at ?i ?p) (hand-empty) (not (holding ?i))))
  (:action chop
    :parameters (?f - food ?k - knife ?p - place)
    :precondition (and (robot-at ?p) (at ?f ?p) (holding ?k))
    :effect (chopped ?f))
  (:action saute
    :parameters (?f - food ?pan - frying_pan)
    :precondition (and (robot-at stove) (at ?pan stove) (clean ?pan) (holding ?f) (chopped ?f))
    :effect (and (sauteed ?f) (not (clean ?pan)))))
