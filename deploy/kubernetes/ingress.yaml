apiVersion: v1
kind: Service
metadata:
  name: turnstream-gateway
spec:
  selector: {turnstream/service: gateway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: turnstream
spec:
  tls:
    - hosts: [games.example.org]
      secretName: turnstream-tls
  rules:
    - host: games.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: turnstream-gateway
                port: {name: http}
