#!/bin/sh
# How textfs 0.1.0 made the files beside this one, from two model-written tables. No later release may remake them.
set -e
textfs segment train.jsonl -o train.parquet
textfs segment test.jsonl -o test.parquet
textfs segment train.jsonl -o train.tokens.txt
textfs select train.jsonl --method chi --top 90 -o chi.csv
textfs project train.jsonl --features chi.csv --dims 2 -o projection.npz
textfs classify --train train.jsonl --test test.jsonl --save-model model.npz -o model.pred.csv
textfs classify --train train.jsonl --test test.jsonl --features chi.csv --save-model chi-model.npz -o chi.pred.csv
textfs classify --train train.jsonl --test test.jsonl --projection projection.npz --classifier knn \
    --save-model projection-model.npz -o projection.pred.csv
textfs extract train.jsonl -o extract
textfs cluster train.jsonl -k 3 -o cluster
