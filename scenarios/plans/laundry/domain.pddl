; No types: predicates say what a thing is, and what it is for.
(define (domain laundry)
  (:requirements :strips :negative-preconditions)
  (:constants wash)
  (:predicates (place ?p) (garment ?g) (is-washer ?m) (portable ?x) (used-for ?x ?use)
               (robot-at ?p) (at ?x ?p) (holding ?x) (loaded ?g ?m) (dosed ?m) (dirty ?g))

  (:action go
    :parameters (?from ?to)
    :precondition (and (robot-at ?from) (place ?to))
    :effect (and (not (robot-at ?from)) (robot-at ?to)))
  (:action take
    :parameters (?x ?p)
    :precondition (and (portable ?x) (robot-at ?p) (at ?x ?p))
    :effect (and (holding ?x) (not (at ?x ?p))))
  (:action load
    :parameters (?g ?m)
    :precondition (and (garment ?g) (is-washer ?m) (robot-at ?m) (holding ?g))
    :effect (and (loaded ?g ?m) (not (holding ?g))))
  (:action dose
    :parameters (?m ?agent)
    :precondition (and (is-washer ?m) (used-for ?agent wash)
                       (robot-at ?m) (holding ?agent) (not (dosed ?m)))
    :effect (dosed ?m))
  (:action run
    :parameters (?m ?g)
    :precondition (and (robot-at ?m) (loaded ?g ?m) (dosed ?m))
    :effect (and (not (dirty ?g)) (not (dosed ?m)))))
