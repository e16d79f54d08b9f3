# The simulated cell's default look. Regions are left, top, right, bottom, as fractions of the frame.
regions:
  conveyor: [0.21, 0.55, 0.38, 0.78]
  inspection: [0.41, 0.29, 0.59, 0.54]
  bin: [0.65, 0.34, 0.81, 0.55]
