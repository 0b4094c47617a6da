//! Pairs the items of two lists so that their likeness, summed, is the greatest: the Hungarian method.

/// Pairs of a row and a column of `likeness`, which is rectangular: as many as its shorter side.
pub(super) fn best_pairs(likeness: &[Vec<i64>]) -> Vec<(usize, usize)> {
    let (rows, columns) = (likeness.len(), likeness.first().map_or(0, Vec::len));
    if rows > columns {
        let turned: Vec<Vec<i64>> =
            (0..columns).map(|column| likeness.iter().map(|row| row[column]).collect()).collect();
        return best_pairs(&turned).into_iter().map(|(column, row)| (row, column)).collect();
    }
    // One more column stands for the row that is being placed.
    let (mut row_price, mut column_price) = (vec![0; rows], vec![0; columns + 1]);
    let mut owner: Vec<Option<usize>> = vec![None; columns + 1];
    for placed in 0..rows {
        owner[columns] = Some(placed);
        let (mut slack, mut from) = (vec![i64::MAX; columns], vec![columns; columns]);
        let (mut reached, mut at) = (vec![false; columns + 1], columns);
        while let Some(row) = owner[at] {
            reached[at] = true;
            for column in (0..columns).filter(|column| !reached[*column]) {
                let cost = -likeness[row][column] - row_price[row] - column_price[column];
                if cost < slack[column] {
                    (slack[column], from[column]) = (cost, at);
                }
            }
            // Of equals a free column is best, as it ends the search.
            let open = (0..columns).filter(|column| !reached[*column]);
            let Some(next) = open.min_by_key(|column| (slack[*column], owner[*column].is_some())) else { break };
            let step = slack[next];
            for column in 0..=columns {
                match owner[column].filter(|_| reached[column]) {
                    Some(row) => {
                        (row_price[row], column_price[column]) = (row_price[row] + step, column_price[column] - step)
                    }
                    None => slack[column] -= step,
                }
            }
            at = next;
        }
        while at != columns {
            (owner[at], at) = (owner[from[at]], from[at]);
        }
    }
    owner.into_iter().take(columns).enumerate().filter_map(|(column, row)| Some((row?, column))).collect()
}

#[cfg(test)]
mod tests {
    use super::best_pairs;

    fn by_trying_all(likeness: &[Vec<i64>], used: u32) -> i64 {
        let Some((row, rest)) = likeness.split_first() else { return 0 };
        let free = row.iter().zip(0..).filter(|(_, column)| used & 1 << column == 0);
        let paired = free.map(|(value, column)| value + by_trying_all(rest, used | 1 << column));
        paired.fold(by_trying_all(rest, used), i64::max)
    }

    #[test]
    fn no_other_pairing_is_better() {
        for (rows, columns) in [(3, 3), (2, 4), (4, 2), (0, 0), (2, 0)] {
            for case in 0..3_i64.pow(rows * columns) {
                let cell = |row, column| case / 3_i64.pow(row * columns + column) % 3;
                let likeness: Vec<Vec<i64>> =
                    (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect();
                let pairs = best_pairs(&likeness);
                assert_eq!(pairs.len(), rows.min(columns) as usize);
                assert_eq!(
                    pairs.iter().map(|(row, column)| likeness[*row][*column]).sum::<i64>(),
                    by_trying_all(&likeness, 0)
                );
            }
        }
    }
}
