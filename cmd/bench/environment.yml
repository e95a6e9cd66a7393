# The peers: micromamba create -p DIR -f cmd/bench/environment.yml
channels: [conda-forge]
dependencies: [python=3.12, numpy, casadi, jax, "pytorch=*=cpu*", scikit-learn, polars, onnxruntime, onnx, skl2onnx]
