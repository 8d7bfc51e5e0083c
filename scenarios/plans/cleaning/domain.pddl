; Predicates say what a tool can do, and actions have costs.
(define (domain cleaning)
  (:requirements :strips :typing :action-costs)
  (:types room tool)
  (:predicates (robot-in ?r - room) (in ?t - tool ?r - room) (holding ?t - tool) (hand-free)
               (can-sweep ?t - tool) (can-wipe ?t - tool) (swept ?r - room) (wiped ?r - room))
  (:functions (total-cost))

  (:action move
    :parameters (?from ?to - room)
    :precondition (robot-in ?from)
    :effect (and (not (robot-in ?from)) (robot-in ?to) (increase (total-cost) 5)))
  (:action grab
    :parameters (?t - tool ?r - room)
    :precondition (and (robot-in ?r) (in ?t ?r) (hand-free))
    :effect (and (holding ?t) (not (in ?t ?r)) (not (hand-free)) (increase (total-cost) 1)))
  (:action drop
    :parameters (?t - tool ?r - room)
    :precondition (and (robot-in ?r) (holding ?t))
    :effect (and (in ?t ?r) (hand-free) (not (holding ?t)) (increase (total-cost) 1)))
  (:action sweep
    :parameters (?r - room ?t - tool)
    :precondition (and (robot-in ?r) (holding ?t) (can-sweep ?t))
    :effect (and (swept ?r) (increase (total-cost) 10)))
  (:action wipe
    :parameters (?r - room ?t - tool)
    :precondition (and (robot-in ?r) (swept ?r) (holding ?t) (can-wipe ?t))
    :effect (and (wiped ?r) (increase (total-cost) 10))))
