# Puts our value back into a variable, then becomes the next program of the same name on PATH.
if [ "$GOALSEAL_TESTS" = "$goalseal_home" ]; then
  case $VARIABLE in
    *"$goalseal_value"*) ;;
    *) export VARIABLE="${VARIABLE:+$VARIABLE$goalseal_separator}$goalseal_value" ;;
  esac
fi
# Ours leaves PATH, or a version manager's own stand-in could find it again, and loop.
goalseal_path=:$PATH:
while :; do
  case $goalseal_path in
    *":$goalseal_home/bin:"*) goalseal_path=${goalseal_path%%":$goalseal_home/bin:"*}:${goalseal_path#*":$goalseal_home/bin:"} ;;
    *) break ;;
  esac
done
goalseal_path=${goalseal_path#:}
PATH=${goalseal_path%:}
exec "$goalseal_program" "$@"
