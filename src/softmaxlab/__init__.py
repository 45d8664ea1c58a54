from softmaxlab.basis import Polynomial, Powers, RadialBasis
from softmaxlab.classifier import SoftmaxClassifier
from softmaxlab.data import Dataset, load_dataset
from softmaxlab.gradient_check import check_gradient
from softmaxlab.penalties import L1, L2
from softmaxlab.solvers import SGD, AdaGrad, Adam, Newton
