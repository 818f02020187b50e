FROM python:3.13-slim AS build
# Optional parts, with commas between: caldav, embeddings, mcp, voice.
ARG EXTRAS=""
WORKDIR /src
COPY . .
RUN python -m venv /opt/betimes \
    && /opt/betimes/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home --shell /usr/sbin/nologin betimes \
    && install -d -o betimes -g betimes -m 700 /data
COPY --from=build /opt/betimes /opt/betimes
# The settings that `betimes setup` writes, and downloaded models, go on the volume too, so they outlive the container.
ENV PATH=/opt/betimes/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    BETIMES_DATA_DIR=/data \
    XDG_CONFIG_HOME=/data/config \
    HF_HOME=/data/models/huggingface
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=15s --start-period=30s CMD ["betimes", "health"]
ENTRYPOINT ["betimes"]
CMD ["run"]
