# shellcheck shell=bash
# A real Ollama on loopback, with SmolLM2 in the tool cache.

# Usage: start_ollama FOLDER
# Sets `endpoint`.
start_ollama() {
  if ! have ollama; then
    conda_client >/dev/null || fail "please install Ollama (https://ollama.com) or micromamba, then try again."
    conda_environment ollama ollama.yml
    PATH=$PATH:$cache/ollama/bin
  fi
  OLLAMA_HOST=127.0.0.1:$(free_port)
  export OLLAMA_HOST
  start_server "http://$OLLAMA_HOST/api/version" "$1/ollama.log" \
    env OLLAMA_MODELS="$cache/models" OLLAMA_NO_CLOUD=1 OLLAMA_KEEP_ALIVE=1h ollama serve
  endpoint=http://$OLLAMA_HOST/v1
}

# Usage: prepare_model SIZE
# Sets `model` to the name under which Ollama serves it.
prepare_model() {
  local repository=HuggingFaceTB/SmolLM2-$1-Instruct weights=$cache/weights-$1
  model=smollm2:$1
  ollama show "$model" >/dev/null 2>&1 && return
  python_environment models
  say "downloading $repository and quantising it; this takes a few minutes, once"
  "$cache/python-models/bin/hf" download --quiet --local-dir "$weights" "$repository" \
    config.json generation_config.json merges.txt model.safetensors special_tokens_map.json \
    tokenizer.json tokenizer_config.json vocab.json >&2
  echo "FROM ." >"$weights/Modelfile"
  ollama create "$model" --quantize q4_K_M --file "$weights/Modelfile" >&2
  rm -r "$weights"
}
