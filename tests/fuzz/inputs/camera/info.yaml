image_width: 8
image_height: 6
camera_matrix:
  rows: 3
  cols: 3
  data: [5, 0, 4, 0, 5, 3, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [-0.1, 0, 0, 0, 0]
projection_matrix:
  data: [4.5, 0, 4, 0, 0, 4.5, 3, 0, 0, 0, 1, 0]
