title: ACI 224R, reasonable crack widths by exposure
source: ACI 224R, as quoted by others and not checked against the guide
classes:
  dry: 0.41mm
  humid: 0.30mm
  de-icing: 0.18mm
  seawater: 0.15mm
  water-retaining: 0.10mm
