import pytest

from mossa.sokoban import Level


@pytest.fixture(scope="session")
def hard_level():
    """Too many boxes, packed too tightly, for an optimum to be proved in a test."""
    return Level.parse("""
        ####################
        #.....#     #      #
        #.....#  $$$ $  $  #
        #.....#  $ ##  $   #
        #. ...##$ $ #  # $ #
        #.....      #   $$ #
        ###$###  $  ## ## ##
        #   # $      #   $ #
        # #  $ #$$$     $  #
        #   #   $  ##$   $ #
        #####  #   #@      #
        ####################
    """)
