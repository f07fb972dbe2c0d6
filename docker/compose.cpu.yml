# Laid over docker-compose.yml on a host with no GPU. Needs Compose 2.24 or newer.
services:
  adagm:
    build:
      args:
        EXTRAS: "[files]"
    image: adagm:0.2.0-cpu
    environment:
      ADAGM_DEVICE: cpu
    deploy: !reset null
