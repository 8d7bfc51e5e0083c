# A small flat. Positions are in metres.
places:
  - {id: hall_1, kind: hallway, position: [5, 1]}
  - {id: hall_table_1, kind: console table, within: hall_1, position: [4.4, 0.5]}
  - {id: coat_rack_1, kind: coat rack, within: hall_1, position: [5.6, 0.5]}
  - {id: shoe_rack_1, kind: shoe rack, within: hall_1, position: [5.6, 2]}

  - {id: kitchen_1, kind: kitchen}
  - {id: fridge_1, kind: fridge, within: kitchen_1, position: [0.5, 0.5]}
  - {id: counter_1, kind: counter, within: kitchen_1, position: [1.5, 0.5]}
  - {id: sink_1, kind: sink, within: kitchen_1, position: [2.5, 0.5]}
  - {id: cabinet_1, kind: cabinet, within: kitchen_1, position: [0.5, 1.3]}
  - {id: drawer_1, kind: drawer, within: kitchen_1, position: [0.5, 2]}
  - {id: bin_1, kind: trash can, within: kitchen_1, position: [2.8, 2]}

  - {id: lounge_1, kind: living room}
  - {id: sofa_1, kind: sofa, within: lounge_1, position: [0.5, 5]}
  - {id: coffee_table_1, kind: coffee table, within: lounge_1, position: [1.8, 5]}
  - {id: bookshelf_1, kind: bookshelf, within: lounge_1, position: [2, 6.5]}
  - {id: desk_1, kind: desk, within: lounge_1, position: [4.5, 6.5]}
  - {id: chest_1, kind: box, within: lounge_1, position: [4.5, 3.8]}

  - {id: bedroom_1, kind: bedroom}
  - {id: bed_1, kind: bed, within: bedroom_1, position: [9, 5.5]}
  - {id: nightstand_1, kind: nightstand, within: bedroom_1, position: [9.5, 6.5]}
  - {id: wardrobe_1, kind: wardrobe, within: bedroom_1, position: [6.5, 6.5]}
  - {id: basket_1, kind: basket, within: bedroom_1, position: [6.5, 3.8]}

  - {id: bathroom_1, kind: bathroom}
  - {id: sink_2, kind: sink, within: bathroom_1, position: [7.5, 0.5]}
  - {id: cabinet_2, kind: cabinet, within: bathroom_1, position: [8.5, 0.5]}
  - {id: towel_rail_1, kind: towel rail, within: bathroom_1, position: [9.5, 2]}
