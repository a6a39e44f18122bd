# Completion for bash and zsh. Source this file, with penstock on the PATH.
eval "$(penstock completion)"
