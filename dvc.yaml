# A stage depends on all the code that it imports: its own by name, and the rest through `code`.
# tests/pipeline/test_stages.py holds it to that.

vars:
  # The code beside this file, also where an experiment runs in a copy of the project.
  - stage: PYTHONPATH=src python -m wordprint.pipeline

stages:
  sources:
    desc: Check params.yaml, and list what each source holds now
    cmd: ${stage} sources run
    always_changed: true
    outs:
      - data/sources: {persist: true}

  code:
    desc: The code that every later stage uses
    cmd: ${stage} code list_shared
    deps:
      - src/wordprint/base
      - src/wordprint/audio
      - src/wordprint/datasets
      - src/wordprint/features
      - src/wordprint/inference
      - src/wordprint/training
      - src/wordprint/studies/confusions.py
      - src/wordprint/studies/markdown.py
      - src/wordprint/studies/protocols.py
      - src/wordprint/studies/searches.py
      - src/wordprint/tracking/record.py
      - src/wordprint/tracking/training_record.py
      - src/wordprint/pipeline/code.py
      - src/wordprint/pipeline/outputs.py
      - src/wordprint/pipeline/params.py
    outs: [data/code.json]

  audio:
    foreach: ${corpora}
    do:
      desc: Decode and check a corpus, and write its manifest
      cmd: ${stage} audio decode ${key}
      deps:
        - data/sources/corpora/${key}.json
        - data/code.json
        - src/wordprint/pipeline/audio.py
        - src/wordprint/pipeline/corpora.py
      params:
        - corpora.${key}
      outs:
        - data/audio/${key}

  blocks_spectrograms:
    desc: The block report's spectrograms
    cmd: ${stage} blocks spectrograms
    deps:
      - data/audio/${blocks.corpus}
      - data/code.json
      - src/wordprint/studies/blocks
      - src/wordprint/pipeline/blocks.py
    params: [blocks.corpus, blocks.spectrogram]
    outs: [data/features/base/blocks]

  blocks_sweep:
    desc: Sweep n with a default forest and SVM
    cmd: ${stage} blocks search sweep
    deps:
      - data/audio/${blocks.corpus}
      - data/features/base/blocks
      - data/code.json
      - src/wordprint/studies/blocks
      - src/wordprint/pipeline/blocks.py
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.spectrogram
      - blocks.n
    outs: [data/trials/blocks/sweep.json]

  blocks_table:
    desc: The report's Table I, at the chosen n
    cmd: ${stage} blocks search table
    deps:
      - data/audio/${blocks.corpus}
      - data/features/base/blocks
      - data/trials/blocks/sweep.json
      - data/code.json
      - src/wordprint/studies/blocks
      - src/wordprint/pipeline/blocks.py
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.spectrogram
      - blocks.forest
      - blocks.svm
    outs: [data/trials/blocks/table.json]

  blocks_joint:
    desc: Search the blocks and the classifier together
    cmd: ${stage} blocks search joint
    deps:
      - data/audio/${blocks.corpus}
      - data/code.json
      - src/wordprint/studies/blocks
      - src/wordprint/pipeline/blocks.py
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.joint
    outs: [data/trials/blocks/joint.json]

  blocks:
    desc: Refit, score and draw the block study
    cmd:
      - ${stage} blocks conclude
      - ${stage} publish log_now blocks
    deps:
      - data/audio/${blocks.corpus}
      - data/features/base/blocks
      - data/trials/blocks/sweep.json
      - data/trials/blocks/table.json
      - data/trials/blocks/joint.json
      - data/code.json
      - src/wordprint/studies/blocks
      - src/wordprint/pipeline/blocks.py
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.spectrogram
      - blocks.naive
    outs: [data/features/blocks, data/runs/blocks]
    metrics:
      - reports/blocks/metrics.json: {cache: false}
    plots:
      - reports/blocks/figures: {cache: false}

  family:
    foreach: ${pairs.families}
    do:
      desc: Tune one feature set, and score it on every pair of words
      cmd: ${stage} pairs family ${key}
      deps:
        - data/audio/${pairs.corpus}
        - data/code.json
        - src/wordprint/studies/pairs
        - src/wordprint/pipeline/pairs.py
      params:
        - seed
        - pairs.corpus
        - pairs.max_clips
        - pairs.selection_pairs
        - pairs.families.${key}
      outs:
        - data/features/pairs/${key}
        - data/trials/pairs/${key}.json
        - data/families/${key}

  pairs:
    desc: Set the feature sets side by side, and test the report's claims
    cmd:
      - ${stage} pairs compare
      - ${stage} publish log_now pairs
    deps:
      - data/audio/${pairs.corpus}
      - data/trials/pairs
      - data/families
      - data/code.json
      - src/wordprint/studies/pairs
      - src/wordprint/pipeline/pairs.py
    params:
      - seed
      - pairs
      - corpora.${pairs.corpus}
    outs: [data/runs/pairs]
    metrics:
      - reports/pairs/metrics.json: {cache: false}
    plots:
      - reports/pairs/figures: {cache: false}

  background:
    desc: Speak other words than those of any corpus
    cmd: ${stage} audio background
    deps:
      - data/sources/background.json
      - data/code.json
      - src/wordprint/pipeline/audio.py
      - src/wordprint/pipeline/corpora.py
    params: [recognisers.background_words]
    outs: [data/background]

  augment:
    foreach: ${corpora}
    do:
      desc: Make altered copies of a corpus, and add synthetic voices
      cmd: ${stage} audio augment ${key}
      deps:
        - data/audio/${key}
        - data/sources/background.json
        - data/code.json
        - src/wordprint/pipeline/audio.py
        - src/wordprint/pipeline/corpora.py
      params:
        - seed
        - augmentation
        - corpora.${key}
      outs:
        - data/augmented/${key}

  encode:
    foreach: ${corpora}
    do:
      desc: Run the encoders over a corpus, its copies and the background
      cmd: ${stage} recognisers encode ${key}
      deps:
        - data/audio/${key}
        - data/augmented/${key}
        - data/background
        - data/code.json
        - src/wordprint/studies/recognisers
        - src/wordprint/pipeline/recognisers.py
      params:
        - recognisers.searches
        - corpora.${key}
      outs:
        - data/features/base/${key}

  tune:
    foreach: ${corpora}
    do:
      desc: Try every search's setups on every split's inner folds
      cmd: ${stage} recognisers tune ${key}
      deps:
        - data/audio/${key}
        - data/augmented/${key}
        - data/background
        - data/features/base/${key}
        - data/code.json
        - src/wordprint/studies/recognisers
        - src/wordprint/pipeline/recognisers.py
      params:
        - seed
        - recognisers.searches
        - corpora.${key}
      outs:
        - data/trials/${key}.json

  recogniser:
    foreach: ${corpora}
    do:
      desc: Score, refit and calibrate a corpus's recogniser
      cmd:
        - ${stage} recognisers fit ${key}
        - ${stage} publish log_now ${key}
      deps:
        - data/audio/${key}
        - data/augmented/${key}
        - data/background
        - data/features/base/${key}
        - data/trials/${key}.json
        - data/code.json
        - src/wordprint/studies/recognisers
        - src/wordprint/pipeline/recognisers.py
      params:
        - recognisers.false_accept
        - corpora.${key}
      outs:
        - data/features/recognisers/${key}
        - data/runs/${key}
      metrics:
        - reports/${key}/metrics.json: {cache: false}
      plots:
        - reports/${key}/figures: {cache: false}

  transfer:
    foreach: ${transfer}
    do:
      desc: Try a recogniser on another corpus
      cmd: ${stage} recognisers transfer ${key}
      deps:
        - data/runs/${key}/model
        - data/audio/${item.corpus}
        - data/code.json
        - src/wordprint/studies/recognisers
        - src/wordprint/pipeline/recognisers.py
      params:
        - transfer.${key}
      outs:
        - data/runs/transfer/${key}
      metrics:
        - reports/transfer/${key}/metrics.json: {cache: false}

  matching:
    desc: Score comparing and searching, beside MFCC with DTW
    cmd:
      - ${stage} matching score
      - ${stage} publish log_now matching
    deps:
      - data/audio/${matching.corpus}
      - data/sources/search.json
      - data/code.json
      - src/wordprint/matching
      - src/wordprint/studies/matching
      - src/wordprint/pipeline/matching.py
    params: [matching]
    outs: [data/runs/matching]
    metrics:
      - reports/matching/metrics.json: {cache: false}
    plots:
      - reports/matching/figures: {cache: false}

  report:
    desc: Put the sections together
    cmd: ${stage} report write
    deps:
      - data/runs
      - data/code.json
      - src/wordprint/pipeline/report.py
    params: [corpora, transfer]
    outs:
      - reports/README.md: {cache: false}

  publish:
    desc: Log and register whatever the store lacks
    cmd: ${stage} publish finish
    always_changed: true
    deps:
      - reports/README.md
