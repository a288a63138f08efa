FROM python:3.11-slim-bookworm

# Chromium opens the statistics office's pages; tini reaps the processes that it leaves.
RUN apt-get update && apt-get install -y --no-install-recommends chromium tini && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/source
# EXTRA=capacity adds what capacity matching needs.
ARG EXTRA=
COPY requirements*.lock ./
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --require-hashes -r "requirements${EXTRA:+-$EXTRA}.lock"
COPY pyproject.toml README.md LICENSE ./
COPY app app
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps . && useradd --create-home --uid 10001 berlin
# A new Docker volume takes its owner from the folder that it covers.
RUN install -d -o berlin /data

USER berlin
WORKDIR /home/berlin
ENV PATH=/opt/venv/bin:$PATH PORT=3000
EXPOSE 3000
ENTRYPOINT ["tini", "--"]
CMD ["berlin-open-data-mcp", "--host", "0.0.0.0"]
