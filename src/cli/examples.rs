//! The examples that end each command's help.

pub const WINDOW: &str = "\
Examples:
  vida
  vida --size 4096 --soup 50% --speed max
  vida --pattern gosper-gun --view stack
  vida --text Hola
  vida --rule Clouds";

pub const RUN: &str = "\
Examples:
  vida run --size 4096 --seed 1 --generations 1000 --json
  vida run --pattern acorn --until settled --census --output ash.rle
  vida run --size 64 --until settled --seeds 1..100

Ctrl+C saves the generation that has been reached.";

pub const IDENTIFY: &str = "\
Examples:
  vida identify --pattern gosper-gun
  vida identify --pattern xq4_153 --rule HighLife --json
  vida identify found.rle --generations 100000";

pub const SWEEP: &str = "\
Examples:
  vida sweep --soup 5%..95%:5% --seeds 1..20 --output life.csv --plot life.png
  vida sweep --rule Life --rule HighLife --soup 50% --generations 5000
  vida sweep --rules all --generations 200 --output all.csv --plot all.png

The columns are rule,soup,seed,generation,population,changed. Ctrl+C keeps the rows so far.";

pub const HUNT: &str = "\
Examples:
  vida hunt --seeds 1..10000
  vida hunt --seeds 1..1000000 --patch 32 --symmetry D8_1 --output hunt.json
  vida hunt --seeds 0..99999 --catagolue k_MyRoot
  vida hunt --merge a.json b.json --output both.json

After Ctrl+C or a kill, the same command goes on from its --output.";

pub const RENDER: &str = "\
Examples:
  vida render --size 256 --generations 60 --view sphere --output globe.png
  vida render --pattern pulsar --loop --resolution 640x360 --output pulsar.gif
  vida render --rule Snowflake --generations 30 --output snowflake.stl
  vida render talk.toml --output talk.mp4
  vida render talk.toml --notes --output talk.pdf
  vida render talk.toml --output talk.html";

pub const PRESENT: &str = "\
Examples:
  vida present --lang es
  vida present talk.toml --monitor 2";

pub const LINK: &str = "\
Examples:
  vida link --pattern acorn --generations 5206 --stop-after 0
  vida link talk.toml --base https://example.org/vida/";

pub const COMPLETIONS: &str = "\
Examples:
  vida completions bash > ~/.local/share/bash-completion/completions/vida
  vida completions fish > ~/.config/fish/completions/vida.fish";

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::arguments::Arguments;

    #[test]
    fn every_example_is_understood() {
        let all =
            [WINDOW, RUN, IDENTIFY, SWEEP, HUNT, RENDER, PRESENT, LINK, COMPLETIONS].join("\n");
        let commands: Vec<&str> = all.lines().filter(|line| line.starts_with("  vida")).collect();
        assert!(commands.len() > 10);
        for command in commands {
            let words = command.split_whitespace().take_while(|&word| word != ">");
            assert!(Arguments::try_parse_from(words).is_ok(), "{command}");
        }
    }
}
