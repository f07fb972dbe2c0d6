groups:
  - name: adagm
    rules:
      - alert: AdagmDown
        expr: up{job="adagm"} == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: Prometheus cannot scrape the service.}
      - alert: AdagmUnhealthy
        expr: sum(rate(adagm_requests_total{route="/healthz", status="503"}[2m])) > 0
        for: 3m
        labels: {severity: page}
        annotations: {summary: Workers keep dying or getting stuck.}
      - alert: AdagmFailing
        expr: |
          sum(rate(adagm_requests_total{route=~"/keyphrases.*|comprehend|azure|annif", status=~"5.."}[5m]))
            / sum(rate(adagm_requests_total{route=~"/keyphrases.*|comprehend|azure|annif"}[5m])) > 0.01
          or sum(rate(adagm_document_failures_total[5m])) > 0.1
        for: 5m
        labels: {severity: page}
        annotations: {summary: Requests or documents end in errors or at their deadline.}
      - alert: AdagmOverloaded
        expr: |
          sum(rate(adagm_requests_total{status="429"}[5m]))
            / sum(rate(adagm_requests_total{route=~"/keyphrases.*|comprehend|azure|annif"}[5m])) > 0.05
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: Over 5% of requests are refused. Add workers or replicas.}
      - alert: AdagmSlow
        expr: |
          histogram_quantile(0.95,
            sum by (le) (rate(adagm_request_duration_seconds_bucket{route=~"/keyphrases|comprehend|azure|annif"}[5m]))) > 0.5
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: The p95 latency is above 500 ms.}
