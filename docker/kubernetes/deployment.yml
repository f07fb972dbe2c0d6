apiVersion: apps/v1
kind: Deployment
metadata:
  name: adagm
spec:
  strategy: # an old pod gives up its GPU first, or an update would wait for a spare one
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app: adagm}
  template:
    metadata:
      labels: {app: adagm}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50 # more than the drain delay, body time and deadline together
      containers:
        - name: adagm
          image: adagm:0.2.0 # as pushed to your registry
          env:
            - {name: ADAGM_DEVICE, value: cuda}
            - {name: ADAGM_DRAIN_SECONDS, value: "5"} # until the Service has stopped routing here
            - name: ADAGM_API_KEY
              valueFrom:
                secretKeyRef: {name: adagm, key: api-key, optional: true}
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 4Gi, nvidia.com/gpu: 1}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe: # slow enough that the service can first replace a worker itself
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
