# Tokenising and ranking run on one core whatever the device, so CPU use tracks a replica's load.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: adagm
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: adagm}
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
