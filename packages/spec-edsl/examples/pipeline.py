"""Try `spec-edsl compile pipeline.py -p size=64`."""

from operations import load, resize, save, stage

from spec_edsl import config_spec


@config_spec
def pipeline(size: int) -> None:
    load(pattern="*.jpg")
    with stage(name="thumbnails"):
        resize(width=size)
        save(format="png")
        save(format="webp", quality=80)
