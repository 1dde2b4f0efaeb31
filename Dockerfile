FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr \
        tesseract-ocr-kor tesseract-ocr-rus tesseract-ocr-vie fonts-liberation \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home --uid 10001 foveal \
    && mkdir /images

USER 10001
# The only folder that paths may name. Mount images here, or upload them.
WORKDIR /images
EXPOSE 8737
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8737/ready')"]
ENTRYPOINT ["foveal", "serve", "--host", "0.0.0.0"]
