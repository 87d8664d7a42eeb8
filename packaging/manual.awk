# Turns --help texts into the body of a man page. It knows these lines:
#   @ COMMAND          what follows is that command's help
#   usage: TEXT
#   example: TEXT      or "example:" above indented lines
#   Title:             above a group of rows
#     TERM  TEXT       a row; a longer indent continues it
# A row that an earlier command has under the same title is not repeated.

function roff(text,    parts, count, i, escaped) {
    count = split(text, parts, /\\/)
    for (i = 1; i <= count; i++)
        escaped = escaped (i > 1 ? "\\e" : "") parts[i]
    gsub(/-/, "\\-", escaped)
    gsub(/'/, "\\(aq", escaped)
    return "\\&" escaped
}

function end_block() {
    if (in_example)
        print ".EE\n.RE"
    if (repeated_from != "")
        print ".IP\n" (rows ? "The others are" : "The same") " as for \\fB" repeated_from "\\fR."
    in_example = in_prose = rows = 0
    title = repeated_from = ""
}

function put_row(line,    gap) {
    if (title != "" && (title, line) in first_with) {
        repeated_from = first_with[title, line]
        return
    }
    first_with[title, line] = command
    rows++
    in_prose = 0
    gap = match(line, /  +/)
    print ".TP 14\n\\fB" roff(gap ? substr(line, 1, gap - 1) : line) "\\fR"
    if (gap)
        print roff(substr(line, gap + RLENGTH))
}

function unindented(line) {
    sub(/^ +/, "", line)
    return line
}

/^@ / {
    end_block()
    if (command == "")
        print ".SH COMMANDS"
    command = $2
    print ".SS " roff(command)
    next
}

/^usage: / {
    if (command == "")
        print ".SH SYNOPSIS"
    print "\\fB" roff(substr($0, 8)) "\\fR"
    if (command == "")
        print ".SH DESCRIPTION"
    at_section_start = command == ""
    next
}

/^$/ {
    end_block()
    next
}

/^example:/ {
    print ".PP\nExample:\n.RS\n.EX"
    in_example = 1
    if (NF > 1)
        print roff(substr($0, 10))
    next
}

in_example || /^   / {
    print roff(unindented($0))
    next
}

/^  / {
    put_row(unindented($0))
    next
}

{
    if (!in_prose && !at_section_start)
        print ".PP"
    title = /:$/ && !in_prose ? $0 : ""
    print title != "" ? "\\fI" roff(toupper(substr($0, 1, 1)) substr($0, 2)) "\\fR" : roff($0)
    in_prose = 1
    at_section_start = 0
}

END {
    end_block()
}
