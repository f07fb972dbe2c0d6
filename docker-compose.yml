# The service on a GPU, with Prometheus and Grafana. Without a GPU:
#   docker compose -f docker-compose.yml -f docker/compose.cpu.yml up
# With a thesaurus from a folder of yours:
#   ADAGM_THESAURI=./thesauri ADAGM_THESAURUS=shop=/thesauri/tags.csv docker compose up
name: adagm

services:
  adagm:
    build:
      context: .
      dockerfile: docker/Dockerfile
    image: adagm:0.2.0
    pull_policy: build
    environment:
      ADAGM_DEVICE: cuda
      ADAGM_MODEL: /model
      ADAGM_THESAURUS: ${ADAGM_THESAURUS:-}
      ADAGM_API_KEY: ${ADAGM_API_KEY:-}
      ADAGM_WORKERS: ${ADAGM_WORKERS:-1}
    volumes:
      - type: bind
        source: ${ADAGM_BUNDLE:-./adagm/models/default}
        target: /model
        read_only: true
      - ${ADAGM_THESAURI:-thesauri}:/thesauri:ro
    ports:
      - ${ADAGM_PUBLISH:-127.0.0.1:8000}:8000
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    restart: unless-stopped
    stop_grace_period: 45s # more than the drain delay, body time and deadline together

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./docker/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/adagm.json
    volumes:
      - ./docker/grafana/datasource.yml:/etc/grafana/provisioning/datasources/adagm.yml:ro
      - ./docker/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/adagm.yml:ro
      - ./docker/grafana/dashboard.json:/etc/grafana/dashboards/adagm.json:ro
    ports:
      - 127.0.0.1:3000:3000
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  prometheus:
  thesauri: # empty, unless ADAGM_THESAURI names a folder instead
