#!/bin/sh
# Answers one query with the file beside the link that it was run through.
read -r _
cat "$0.reply"
echo end-of-reply
cat >/dev/null
