; Try it with: --missing detergent
; There is soap in the house, but nobody has said where.
(define (problem clean-shirt)
  (:domain laundry)
  (:objects bedroom bathroom pantry garage washer shirt detergent soap vegetable-oil perfume)
  (:init (place bedroom) (place bathroom) (place pantry) (place garage) (place washer)
         (is-washer washer) (garment shirt) (used-for detergent wash)
         (portable shirt) (portable detergent) (portable soap)
         (portable vegetable-oil) (portable perfume)
         (robot-at bedroom) (dirty shirt) (at shirt bedroom) (at perfume bedroom)
         (at detergent garage) (at vegetable-oil pantry))
  (:goal (not (dirty shirt))))
