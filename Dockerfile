FROM python:3.11-slim

COPY requirements.lock /tmp/
RUN pip install --no-cache-dir --require-hashes --requirement /tmp/requirements.lock
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source \
    && useradd --uid 10001 --create-home opinionate \
    && install --directory --owner opinionate --mode 700 /data

# With `cpu`, or one of PyTorch's CUDA builds as uv names them, the image includes the extra `encoder`.
ARG ENCODER_BUILD=""
RUN if [ -n "$ENCODER_BUILD" ]; then \
        pip install --no-cache-dir uv \
        && uv pip install --system --no-cache --torch-backend "$ENCODER_BUILD" "/tmp/source[encoder]" \
        && pip uninstall --yes uv; \
    fi

USER opinionate
WORKDIR /data
ENV OPINIONATE_HOME=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["opinionate", "serve", "--host", "0.0.0.0", "--no-browser"]
