# shellcheck shell=bash
# A real MediaWiki on loopback, as Debian packages it.

mediawiki=${FOOTNOTE_MEDIAWIKI:-/usr/share/mediawiki}

# Usage: start_mediawiki FOLDER PAGES
# Fills a new wiki with the .txt files of PAGES, each named for its title. Sets `wiki`.
start_mediawiki() {
  local folder=$1 pages=$2 host
  [[ -d $mediawiki ]] || apt_install mediawiki php-cli php-sqlite3 php-intl php-mbstring php-xml
  host=127.0.0.1:$(free_port)
  say "filling a MediaWiki from $pages"
  export MW_CONFIG_FILE=$folder/LocalSettings.php
  maintain install --dbtype sqlite --dbpath "$folder/db" --confpath "$folder" --scriptpath "" --server "http://$host" \
    --pass "$(basename "$folder")" --extensions Cite,ParserFunctions Wiki Admin
  # A page that is cached as it is imported would lack its links to those that follow it.
  # shellcheck disable=SC2016
  echo '$wgParserCacheType = CACHE_NONE;' >>"$MW_CONFIG_FILE"
  maintain importTextFiles "$pages"/*.txt
  maintain rebuildtextindex
  wiki=http://$host/api.php
  start_server "$wiki" "$folder/mediawiki.log" env PHP_CLI_SERVER_WORKERS=3 php -S "$host" -t "$mediawiki"
}

maintain() {
  local output
  output=$(php "$mediawiki/maintenance/$1.php" "${@:2}" 2>&1) || fail "MediaWiki's $1 failed: $output"
}
