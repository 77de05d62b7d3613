//! Columns of text for people.

/// A name from the input, with its control characters spelled out so that none reaches a terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

/// One line for the header and one for each row. A column that is empty in every row is left out.
pub fn format<const N: usize>(indent: &str, header: [&str; N], rows: &[[String; N]]) -> String {
    let rows = rows.iter().map(|row| row.each_ref().map(|cell| printable(cell)));
    let lines: Vec<[String; N]> = std::iter::once(header.map(String::from)).chain(rows).collect();
    let used = (0..N).filter(|&column| lines[1..].iter().any(|line| !line[column].is_empty()));
    // One long cell must not widen every line.
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count().min(60)).max().unwrap_or(0);
    let widths: Vec<(usize, usize)> = used.map(|column| (column, width(column))).collect();
    let format_line = |line: &[String; N]| {
        let cells: Vec<String> = widths.iter().map(|&(column, width)| format!("{:width$}", line[column])).collect();
        format!("{indent}{}\n", cells.join("  ").trim_end())
    };
    lines.iter().map(format_line).collect()
}
