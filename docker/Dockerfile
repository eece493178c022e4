# From the repository's root:
#   docker build -f docker/Dockerfile --target tunery -t tunery:0.1.0 .
#   docker build -f docker/Dockerfile --target runner -t tunery-runner:0.1.0 .
#   docker build -f docker/Dockerfile --target runner --build-arg SOLVER=my/solver:1 -t my/solver-runner:1 .

# Any glibc image with Python 3.15 or newer and its venv module.
ARG BASE=docker.io/library/python:3.15-slim-trixie
# What the runner is added to. It needs no Python and no shell.
ARG SOLVER=docker.io/library/debian:trixie-slim
ARG TARGETARCH

FROM ${BASE} AS tools
RUN python3 -m venv /opt/tools \
    && /opt/tools/bin/pip install --no-cache-dir uv==0.14.1 patchelf==0.19.3.0
ENV PATH=/opt/tools/bin:$PATH UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml ./

FROM tools AS runner-build
RUN uv pip install --target /packages --group runner
COPY proto/tunery_proto /packages/tunery_proto
COPY core/tunery_core /packages/tunery_core
COPY services/runner/tunery_runner /packages/tunery_runner
COPY docker/portable_python.py ./
# The base's own Python, not that of /opt/tools.
RUN "$(readlink -f /opt/tools/bin/python)" portable_python.py /packages /opt/tunery-runner

FROM ${SOLVER} AS runner
ARG SOLVER
COPY --from=runner-build /opt/tunery-runner /opt/tunery-runner
ENV TUNERY_IMAGE=${SOLVER} TUNERY_LISTEN_HOST=0.0.0.0 TUNERY_LISTEN_PORT=8470
USER 10001:10001
EXPOSE 8470
# No shell or init above it: solvers could read the broker's URL from that process.
ENTRYPOINT ["/opt/tunery-runner/bin/python", "-I", "-m", "tunery_runner"]

# Numba's cache holds for one kind of CPU, so the kernels are compiled for one that every node can run.
FROM ${BASE} AS base-amd64
ENV NUMBA_CPU_NAME=x86-64-v2 NUMBA_CPU_FEATURES=+popcnt
FROM ${BASE} AS base-arm64
ENV NUMBA_CPU_NAME=generic

FROM tools AS tunery-build
RUN uv venv /opt/tunery \
    && uv pip install --python /opt/tunery --compile-bytecode -r pyproject.toml --extra highs --extra scip
COPY . .
RUN uv pip install --python /opt/tunery --compile-bytecode --no-deps .

# hadolint ignore=DL3006
FROM base-${TARGETARCH} AS tunery
COPY --from=tunery-build /opt/tunery /opt/tunery
ENV PATH=/opt/tunery/bin:$PATH
RUN python -m tunery_core.forest.warm_up && install -d -o 10001 -g 10001 /var/lib/tunery
ENV HOME=/tmp TUNERY_DATA_DIR=/var/lib/tunery TUNERY_LISTEN_HOST=0.0.0.0 TUNERY_LISTEN_PORT=8470
USER 10001:10001
EXPOSE 8470
ENTRYPOINT ["tunery"]
CMD ["--help"]
