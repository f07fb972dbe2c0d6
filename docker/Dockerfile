FROM python:3.11.13-slim-bookworm AS build
# "cuda" brings the CUDA and cuDNN libraries as wheels; the host supplies only the driver.
# "files" lets the page open PDFs, Word files and spreadsheets.
ARG EXTRAS="[cuda,files]"
WORKDIR /app
COPY pyproject.toml constraints.txt docker/constraints-cuda.txt README.md LICENSE source/
COPY adagm source/adagm
COPY model_export source/model_export
COPY service source/service
COPY training source/training
RUN python -m venv venv && venv/bin/pip install --no-cache-dir -c source/constraints.txt -c source/constraints-cuda.txt "./source${EXTRAS}"

FROM python:3.11.13-slim-bookworm
WORKDIR /app
COPY --from=build /app/venv venv
USER 10001:10001
ENV ADAGM_HOST=0.0.0.0 NVIDIA_DRIVER_CAPABILITIES=compute,utility
# GKE mounts the driver here, and does not tell the loader.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["venv/bin/python", "-m", "service.probe"]
ENTRYPOINT ["venv/bin/adagm"]
CMD ["serve"]
