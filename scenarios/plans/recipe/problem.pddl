; Try it with: --missing pan1
(define (problem sauteed-onion)
  (:domain recipe)
  (:objects counter cabinet shelf dishwasher - place
            onion - food
            knife1 - knife
            pan1 - frying_pan
            saucepan1 - saucepan
            colander1 - colander
            plate1 - item)
  (:init (robot-at counter) (hand-empty)
         (at onion counter) (at knife1 counter) (at plate1 counter)
         (at pan1 cabinet) (at saucepan1 shelf) (at colander1 cabinet)
         (clean pan1) (clean saucepan1) (clean colander1))
  (:goal (sauteed onion)))
