; Try `spec-edsl compile pipeline.sexp -p size=64`.
(load :pattern "*.jpg")
(stage :name "thumbnails"
  (resize :width $size)
  (save :format "png")
  (save :format "webp" :quality 80))
