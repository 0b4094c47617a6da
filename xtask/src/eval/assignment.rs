//! Pairs the items of two lists so that their likeness, summed, is the greatest.

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

/// Pairs of a row and a column of `likeness`, which is rectangular: as many as its shorter side.
pub(super) fn best_pairs(likeness: &[Vec<i64>]) -> Vec<(usize, usize)> {
    let (rows, columns) = (likeness.len(), likeness.first().map_or(0, Vec::len));
    // Among equally good pairings, the one that keeps the most items in place wins. That also spares the solver its
    // slowest case, where all pairs are alike. The bonuses together are worth less than one point of likeness.
    let point = rows as i64 + 1;
    let weight = |row: usize, column: usize| likeness[row][column] * point + i64::from(row == column);
    // The solver takes no more rows than columns.
    if rows == 0 || columns == 0 {
        Vec::new()
    } else if rows <= columns {
        let (_, partners) = kuhn_munkres(&Matrix::from_fn(rows, columns, |(row, column)| weight(row, column)));
        partners.into_iter().enumerate().collect()
    } else {
        let (_, partners) = kuhn_munkres(&Matrix::from_fn(columns, rows, |(column, row)| weight(row, column)));
        partners.into_iter().zip(0..).collect()
    }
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
    fn items_that_are_all_alike_stay_in_place() {
        assert_eq!(best_pairs(&vec![vec![1; 2]; 3]), [(0, 0), (1, 1)]);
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
