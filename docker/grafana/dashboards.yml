apiVersion: 1
providers:
  - name: adagm
    type: file
    options:
      path: /etc/grafana/dashboards
