FROM python:3.13-slim AS wheel
WORKDIR /source
COPY pyproject.toml README.md LICENSE constraints.txt ./
COPY libs libs
COPY services services
RUN python -m venv /opt/turnstream \
    && /opt/turnstream/bin/pip install --no-cache-dir --constraint constraints.txt ".[oidc,s3]"

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home turnstream \
    && install --directory --owner turnstream --mode 700 /archive /keys
COPY --from=wheel /opt/turnstream /opt/turnstream
ENV PATH=/opt/turnstream/bin:$PATH \
    TURNSTREAM_HOST=0.0.0.0 \
    TURNSTREAM_PORT=8000
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=15s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz/self', timeout=5)"]
ENTRYPOINT ["turnstream"]
CMD ["--help"]
