title: AASHTO defect 1130, cracking in reinforced concrete
source: AASHTO Manual for Bridge Element Inspection, as quoted by others and not checked against the manual
# State 4 calls for a structural review and has no width, so only an engineer assigns it.
states:
  - {state: 1, below: 0.012in}
  - {state: 2, up-to: 0.05in, spaced-under: 3ft}
  - {state: 3, spaced-under: 1ft}
