# Copies Markdown, and puts `mark` before and after the path of each link to a file. What is in code is no link.

{ sub(/\r$/, "") }

match($0, /^ *```+/) {
    run = substr($0, 1, RLENGTH)
    sub(/^ +/, "", run)
    if (fence == "") fence = run
    else if (index(run, fence)) fence = ""
    print
    next
}

fence != "" { print; next }

# Code within a line may go on in the next, but not past its paragraph.
$0 == "" { quote = "" }

{
    rest = $0
    while (match(rest, /`+|\]\([^()#: `]+[#)]/)) {
        token = substr(rest, RSTART, RLENGTH)
        printf "%s", substr(rest, 1, RSTART - 1)
        rest = substr(rest, RSTART + RLENGTH)
        if (token == quote) quote = ""
        else if (quote == "" && token ~ /^`/) quote = token
        else if (quote == "") token = "](" mark substr(token, 3, length(token) - 3) mark substr(token, length(token))
        printf "%s", token
    }
    print rest
}
