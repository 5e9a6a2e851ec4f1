# kubectl apply -k deploy/kubernetes, once the two secrets of docs/deployment.md exist.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - services.yaml
  - autoscaling.yaml
  - ingress.yaml

images:
  - name: turnstream
    newName: registry.example.org/turnstream
    newTag: 0.2.0

configMapGenerator:
  - name: turnstream
    literals:
      - TURNSTREAM_PUBLIC_URL=https://games.example.org
      - TURNSTREAM_ARCHIVE=s3://turnstream/archive
      - TURNSTREAM_SIGNING_KEY=/keys/signing.key
      # No service has a use for more workers than there are partitions.
      - TURNSTREAM_PARTITIONS=8
      # The network of the ingress controller's pods.
      - TURNSTREAM_TRUSTED_PROXIES=10.0.0.0/8

patches:
  - path: every-service.yaml
    target:
      kind: Deployment
