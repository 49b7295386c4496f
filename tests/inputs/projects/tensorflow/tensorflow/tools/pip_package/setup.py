from setuptools import Distribution, find_packages, setup


class BinaryDistribution(Distribution):
    def has_ext_modules(self):
        return True


setup(
    name="tensorflow",
    version="1.15.5",
    packages=find_packages(exclude=["*._api*"]),
    package_data={"": ["*.pyd"]},
    distclass=BinaryDistribution,
)
