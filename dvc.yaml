# A stage depends on data/code/MODULE, the fingerprint of its module and all that this imports.

vars:
  - stage: python src/stage.py

stages:
  sources:
    desc: Check params.yaml, and list what each source holds now
    cmd: ${stage} sources run
    always_changed: true
    outs:
      - data/sources: {persist: true}

  code:
    desc: Fingerprint each stage's code
    cmd: ${stage} code run
    deps: [src/wordprint]
    outs: [data/code]

  audio:
    foreach: ${corpora}
    do:
      desc: Decode and check a corpus, and write its manifest
      cmd: ${stage} audio decode ${key}
      deps:
        # All of data/raw, as DVC cannot depend on a corpus's own folder where it may be missing.
        - data/raw
        - data/sources/corpora/${key}.json
        - data/code/audio
      params:
        - corpora.${key}
      outs:
        - data/audio/${key}: {persist: true}

  blocks_spectrograms:
    desc: The block report's spectrograms
    cmd: ${stage} block_searches spectrograms
    deps:
      - data/audio/${blocks.corpus}
      - data/code/block_searches
    params: [blocks.corpus, blocks.spectrogram]
    outs: [data/features/base/blocks]

  blocks_sweep:
    desc: Sweep n with a default forest and SVM
    cmd: ${stage} block_searches search sweep
    deps:
      - data/audio/${blocks.corpus}
      - data/features/base/blocks
      - data/code/block_searches
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.spectrogram
      - blocks.n
    outs: [data/trials/blocks/sweep.json]

  blocks_table:
    desc: The report's Table I, at the chosen n
    cmd: ${stage} block_searches search table
    deps:
      - data/audio/${blocks.corpus}
      - data/features/base/blocks
      - data/trials/blocks/sweep.json
      - data/code/block_searches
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
    cmd: ${stage} block_searches search joint
    deps:
      - data/audio/${blocks.corpus}
      - data/code/block_searches
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.joint
    outs: [data/trials/blocks/joint.json]

  blocks:
    desc: Refit, score and draw the block study
    cmd:
      - ${stage} blocks fit
      - ${stage} publish log_now blocks
    deps:
      - data/audio/${blocks.corpus}
      - data/features/base/blocks
      - data/trials/blocks/sweep.json
      - data/trials/blocks/table.json
      - data/trials/blocks/joint.json
      - data/code/blocks
    params:
      - seed
      - blocks.corpus
      - corpora.${blocks.corpus}
      - blocks.spectrogram
      - blocks.naive
    outs:
      - data/features/blocks
      - data/runs/blocks
      - reports/blocks/metrics.json: {cache: false}
    metrics:
      - reports/blocks/headline.json: {cache: false}
    plots:
      - reports/blocks/figures: {cache: false}
      - reports/blocks/sweep-forest.csv: {cache: false, x: n, y: validation_f1, template: linear}
      - reports/blocks/sweep-svm.csv: {cache: false, x: n, y: validation_f1, template: linear}

  family:
    foreach: ${pairs.families}
    do:
      desc: Tune one feature set, and score it on every pair of words
      cmd: ${stage} pairs family ${key}
      deps:
        - data/audio/${pairs.corpus}
        - data/code/pairs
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
      - data/code/pairs
    params:
      - seed
      - pairs
      - corpora.${pairs.corpus}
    outs:
      - data/runs/pairs
      - reports/pairs/metrics.json: {cache: false}
    metrics:
      - reports/pairs/headline.json: {cache: false}
    plots:
      - reports/pairs/figures: {cache: false}
      - reports/pairs/errors.csv: {cache: false, x: test_error, y: family, template: bar_horizontal}

  background:
    desc: Speak other words than those of any corpus
    cmd: ${stage} augmentation background
    deps:
      - data/sources/background.json
      - data/code/augmentation
      - src/wordprint/datasets/background.txt
    params: [recognisers.background_words]
    outs: [data/background]

  augment:
    foreach: ${corpora}
    do:
      desc: Make altered copies of a corpus, and add synthetic voices
      cmd: ${stage} augmentation augment ${key}
      deps:
        - data/audio/${key}
        - data/sources/background.json
        - data/code/augmentation
      params:
        - seed
        - augmentation
        - corpora.${key}
      outs:
        - data/augmented/${key}
        - data/typed/${key}

  encode:
    foreach: ${corpora}
    do:
      desc: Run the encoders over a corpus, its copies and the background
      cmd: ${stage} encoding encode ${key}
      deps:
        - data/audio/${key}
        - data/augmented/${key}
        - data/typed/${key}
        - data/background
        - data/code/encoding
      params:
        - recognisers.searches
        - corpora.${key}
      outs:
        - data/features/base/${key}

  tune:
    foreach: ${corpora}
    do:
      desc: Try every search's setups on every split's inner folds
      cmd: ${stage} tuning search ${key}
      deps:
        - data/audio/${key}
        - data/augmented/${key}
        - data/typed/${key}
        - data/background
        - data/features/base/${key}
        - data/code/tuning
        - src/wordprint/matching/reference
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
        - data/typed/${key}
        - data/background
        - data/features/base/${key}
        - data/trials/${key}.json
        - data/code/recognisers
        - src/wordprint/matching/reference
      params:
        - seed
        - recognisers.false_accept
        - recognisers.false_alarms
        - recognisers.takes
        - recognisers.strictness
        - corpora.${key}
      outs:
        - data/features/recognisers/${key}
        - data/runs/${key}
        - reports/${key}/metrics.json: {cache: false}
      metrics:
        - reports/${key}/headline.json: {cache: false}
      plots:
        - reports/${key}/figures: {cache: false}
        - reports/${key}/noise.csv: {cache: false, x: snr_db, y: accuracy, template: linear}
        - reports/${key}/words.csv:
            {cache: false, x: right_and_accepted, y: word, template: bar_horizontal}

  transfer:
    foreach: ${transfer}
    do:
      desc: Try a recogniser on another corpus
      cmd: ${stage} recognisers transfer ${key}
      deps:
        - data/runs/${key}/model
        - data/audio/${item.corpus}
        - data/code/recognisers
      params:
        - transfer.${key}
      outs:
        - data/runs/transfer/${key}
        - reports/transfer/${key}/metrics.json: {cache: false}
      metrics:
        - reports/transfer/${key}/headline.json: {cache: false}

  listening:
    foreach: ${corpora}
    do:
      desc: Score a recogniser on a stream of held-out clips, and on any negatives
      cmd:
        - ${stage} listening score ${key}
        - ${stage} publish log_now listening/${key}
      deps:
        - data/runs/${key}/model
        - data/audio/${key}
        - data/typed/${key}
        - data/sources/negatives.json
        - data/code/listening
      params:
        - listening
        - recognisers.takes
      outs:
        - data/runs/listening/${key}
        - reports/listening/${key}/metrics.json: {cache: false}
      metrics:
        - reports/listening/${key}/headline.json: {cache: false}
      plots:
        - reports/listening/${key}/figures: {cache: false}
        - reports/listening/${key}/curve.csv:
            {cache: false, x: false_alarms_per_hour, y: missed, template: linear}

  matching:
    desc: Score comparing and searching, beside MFCC with DTW
    cmd:
      - ${stage} matching score
      - ${stage} publish log_now matching
    deps:
      - data/audio/${matching.corpus}
      - data/sources/search.json
      - data/code/matching
      - src/wordprint/matching/reference
    params: [matching]
    outs:
      - data/runs/matching
      - reports/matching/metrics.json: {cache: false}
    metrics:
      - reports/matching/headline.json: {cache: false}
    plots:
      - reports/matching/figures: {cache: false}

  report:
    desc: Put the sections together
    cmd: ${stage} report write
    deps:
      - data/runs
      - data/code/report
    params: [corpora, transfer]
    outs:
      - reports/README.md: {cache: false}

  publish:
    desc: Log and register whatever the store lacks
    cmd: ${stage} publish finish
    always_changed: true
    deps:
      - reports/README.md
