"""Fine-tunes an open vision-language model as the `point` grounder. Only `training` needs torch."""
