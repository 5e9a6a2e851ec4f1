# The services whose work grows with the moves. The others keep one pod each.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: turnstream-gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnstream-gateway}
  minReplicas: 2
  maxReplicas: 32
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 600m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: turnstream-dragon
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnstream-dragon}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 600m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: turnstream-railways
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnstream-railways}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 600m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: turnstream-build
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: turnstream-build}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 600m}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: turnstream-gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {turnstream/service: gateway}
