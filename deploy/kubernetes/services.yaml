# One deployment per service. every-service.yaml adds what they share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-gateway
spec:
  selector:
    matchLabels: {turnstream/service: gateway}
  template:
    metadata:
      labels: {turnstream/service: gateway}
    spec:
      containers:
        - name: service
          args: [service, gateway]
          lifecycle:
            # The ingress needs a moment to stop sending requests here.
            preStop:
              exec:
                command: [sleep, "5"]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-sessions
spec:
  selector:
    matchLabels: {turnstream/service: sessions}
  template:
    metadata:
      labels: {turnstream/service: sessions}
    spec:
      containers:
        - name: service
          args: [service, sessions]
          volumeMounts:
            - {name: signing-key, mountPath: /keys, readOnly: true}
      volumes:
        - name: signing-key
          secret:
            secretName: turnstream-signing-key
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-projections
spec:
  selector:
    matchLabels: {turnstream/service: projections}
  template:
    metadata:
      labels: {turnstream/service: projections}
    spec:
      containers:
        - name: service
          args: [service, projections]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-scoring
spec:
  selector:
    matchLabels: {turnstream/service: scoring}
  template:
    metadata:
      labels: {turnstream/service: scoring}
    spec:
      containers:
        - name: service
          args: [service, scoring]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-notifications
spec:
  selector:
    matchLabels: {turnstream/service: notifications}
  template:
    metadata:
      labels: {turnstream/service: notifications}
    spec:
      containers:
        - name: service
          args: [service, notifications]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-bots
spec:
  selector:
    matchLabels: {turnstream/service: bots}
  template:
    metadata:
      labels: {turnstream/service: bots}
    spec:
      containers:
        - name: service
          args: [service, bots]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-tournaments
spec:
  selector:
    matchLabels: {turnstream/service: tournaments}
  template:
    metadata:
      labels: {turnstream/service: tournaments}
    spec:
      containers:
        - name: service
          args: [service, tournaments]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-dragon
spec:
  selector:
    matchLabels: {turnstream/service: dragon}
  template:
    metadata:
      labels: {turnstream/service: dragon}
    spec:
      containers:
        - name: service
          args: [service, dragon]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-railways
spec:
  selector:
    matchLabels: {turnstream/service: railways}
  template:
    metadata:
      labels: {turnstream/service: railways}
    spec:
      containers:
        - name: service
          args: [service, railways]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: turnstream-build
spec:
  selector:
    matchLabels: {turnstream/service: build}
  template:
    metadata:
      labels: {turnstream/service: build}
    spec:
      containers:
        - name: service
          args: [service, build]
