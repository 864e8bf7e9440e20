"""One module a family: clips in, one vector a clip out. Knows nothing of files or labels."""

from wordprint.features.blocks import Blocks, Chunks
from wordprint.features.cepstra import Cepstra
from wordprint.features.encoder import Encoder
from wordprint.features.family import Family
from wordprint.features.haar import HaarAligned, HaarRaw
from wordprint.features.kmeans import KMeansAligned, KMeansMfcc, KMeansRaw
from wordprint.features.mfcc import Mfcc
from wordprint.features.pca import PcaAligned
from wordprint.features.spectrograms import Aligned, Raw

FAMILIES: dict[str, type[Family]] = {
    family.name: family
    for family in (
        Encoder,
        Cepstra,
        Blocks,
        Chunks,
        Raw,
        Aligned,
        KMeansRaw,
        KMeansAligned,
        Mfcc,
        KMeansMfcc,
        PcaAligned,
        HaarRaw,
        HaarAligned,
    )
}
