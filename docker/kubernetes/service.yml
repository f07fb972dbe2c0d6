apiVersion: v1
kind: Service
metadata:
  name: adagm
spec:
  selector: {app: adagm}
  ports:
    - {name: http, port: 80, targetPort: http}
