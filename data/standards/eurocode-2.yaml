title: Eurocode 2, design crack widths (limits for design, not inspection grades)
source: EN 1992, as quoted by others and not checked against the standard
classes:
  reinforced: 0.3mm
  prestressed: 0.2mm
