; pipeline.sexp in the flat form.
(load :pattern "*.jpg")
(stage :name "thumbnails" shrink lossless lossy)

shrink = (resize :width $size)
lossless = (save :format "png")
lossy = (save :format "webp" :quality 80)
